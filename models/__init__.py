"""Trained models: a representation plus a learner."""
