"""What every layer speaks of: documents, their passages and mentions, concepts and assignments."""
