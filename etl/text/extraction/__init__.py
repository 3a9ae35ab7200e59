"""The last stage: the values, scores and drug records that mentions carry."""
