# The default scheduler solves an integer program each round, which gains nothing here.
scheduler: greedy
# After a kill, the same command goes on. Each work folder has a lock that ends with its process.
nolock: true
rerun-incomplete: true
quiet: [host]
