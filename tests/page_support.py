"""What the tests of the page share."""

import json
import re


def data_of(page):
    """The data that a page's bytes hold."""
    return json.loads(re.search(rb'id="data">([^<]*)</script>', page)[1])


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def follow(page, link, view):
    """Clicks a link, and waits for the view that it leads to."""
    link.click()
    page.wait_for_selector(view)
