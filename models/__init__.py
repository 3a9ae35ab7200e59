"""Trained models: a representation plus a learner."""

import os

# Here, as the libraries read these once, when they are imported.
os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", TABPFN_DISABLE_TELEMETRY="1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")  # Or the hub is asked to convert older models' weights.
