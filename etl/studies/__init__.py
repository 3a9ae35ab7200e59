"""Studies on the warehouse: screening, and the cohort, features and labels of progression."""
