import os

from executable_stories import story


def scenario(title, name):
    story.init(title, covers=["src/**"])
    with open("ran", "a") as log:
        log.write(name + "\n")


class TestTax:
    def test_total(self):
        scenario("-Total (20%) is $12.00 | [tax]?", "tax")
        assert os.path.exists("fixed")


def test_add():
    scenario("adds an item", "add")


def test_guest_add():
    scenario("A guest adds an item", "guest")


def test_add_twice():
    scenario("adds an item twice", "twice")
