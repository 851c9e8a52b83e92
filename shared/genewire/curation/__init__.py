"""What curators do: correct articles, work through a queue, and move their decisions in and out."""
