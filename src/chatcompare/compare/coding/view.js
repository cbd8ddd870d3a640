Object.assign(VIEW, {});
