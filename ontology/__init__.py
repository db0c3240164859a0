"""What agents say to each other: the envelope, the contents and the legal replies."""
