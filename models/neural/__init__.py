"""What the encoders, word vectors and networks share."""
