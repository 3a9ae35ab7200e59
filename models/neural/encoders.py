"""Finding and loading a pretrained encoder, by short name, hub name or folder."""

from pathlib import Path
from typing import Any

import torch
import transformers

from etl.errors import UserError
from models.neural.hardware import device
from models.options import Options

SHORT_NAMES = {
    "bert": "google-bert/bert-base-uncased",
    "bert-tiny": "google/bert_uncased_L-2_H-128_A-2",
    "bertje": "GroNLP/bert-base-dutch-cased",
    "bio_clinicalbert": "emilyalsentzer/Bio_ClinicalBERT",
    "biomedbert": "microsoft/BiomedNLP-BiomedBERT-base-uncased-abstract-fulltext",
    "camembert-bio": "almanach/camembert-bio-base",
    "medroberta.nl": "CLTL/MedRoBERTa.nl",
    "robbert": "pdelobelle/robbert-v2-dutch-base",
    "roberta-clinical-es": "PlanTL-GOB-ES/roberta-base-biomedical-clinical-es",
}
DEFAULTS = {"nl": "medroberta.nl", "en": "biomedbert", "es": "roberta-clinical-es", "fr": "camembert-bio"}

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def encoder_name(options: Options) -> str:
    name = options.encoder or DEFAULTS[options.language]
    if Path(name).expanduser().is_dir():
        return str(Path(name).expanduser())
    return SHORT_NAMES.get(name.lower(), name)


def load_pretrained(name: str, kind: Any = transformers.AutoModel, **settings: Any) -> tuple[Any, Any]:
    """The tokenizer and the network. Code that comes with a model is never run."""
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False, **settings)
        # The encoder may come with a head for other classes, which is then replaced.
        network = kind.from_pretrained(
            name, config=config, trust_remote_code=False, dtype=torch.float32, ignore_mismatched_sizes=True
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # The libraries raise many kinds, from the network down to the weights file.
        raise unusable(name, type(error).__name__) from error
    # Without its files a tokenizer still loads, and then reads every word as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_ids) or tokenizer.pad_token_id is None:
        raise unusable(name, "no tokenizer for an encoder")
    return tokenizer, network.to(device()).eval()


def load_saved(folder: Path, kind: Any = transformers.AutoModel) -> tuple[Any, Any]:
    """Load what training saved. Unlike a name, a missing folder must not be looked for on the hub."""
    (folder / "config.json").stat()
    return load_pretrained(str(folder), kind)


def unusable(name: str, cause: str) -> UserError:
    if Path(name).is_dir():
        return UserError(
            f"{name}: this folder holds no usable encoder ({cause}).\n"
            "It needs config.json, the weights and the tokenizer's files. Copy or download it again."
        )
    if Path(name).anchor or name.startswith((".", "~")):
        return UserError(f"{name}: no such folder. Give --encoder the folder that holds the encoder's config.json.")
    return UserError(
        f"{name}: no such folder, and it could not be downloaded from the Hugging Face hub ({cause}).\n"
        f"Check the name, or use a short one: {', '.join(SHORT_NAMES)}.\n"
        f"Without internet, run `hf download {name} --local-dir FOLDER` elsewhere, copy the folder here, "
        "and give --encoder FOLDER."
    )
