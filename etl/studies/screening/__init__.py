"""Eligibility criteria, and the dates in a text that place an event in or out of their windows."""
