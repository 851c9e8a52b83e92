"""The web server: pages, feeds, a JSON API and PubTator3's routes. Only the curators' routes write."""
