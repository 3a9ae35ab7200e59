"""An Optuna search for the settings of fine-tuning."""

from collections.abc import Callable
from dataclasses import replace

from etl.errors import require_extra
from etl.progress import log
from models.neural.descent import Schedule
from models.options import Options


def best_schedule(usual: Schedule, merit: Callable[[Schedule], float], options: Options) -> Schedule:
    """Search around the usual settings, which are the first trial. What the user set stays as it is."""
    require_extra("encoder", "optuna")
    import optuna

    tried: list[Schedule] = []

    def trial_merit(trial: optuna.Trial) -> float:
        schedule = replace(
            usual,
            learning_rate=trial.suggest_float("rate", usual.learning_rate / 4, usual.learning_rate * 4, log=True),
            epochs=trial.suggest_int("epochs", max(usual.epochs // 2, 1), usual.epochs + usual.epochs // 2 + 1),
            batch_size=trial.suggest_categorical("batch", sorted({8, 16, 32, usual.batch_size})),
            weight_decay=trial.suggest_float("decay", 0.0, 0.3),
        ).as_asked(options)
        tried.append(schedule)
        value = merit(schedule)
        log.info("Trial %d of %d: macro F1 %.3f", len(tried), options.search_trials, value)
        return value

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=options.seed))
    study.enqueue_trial(
        {"rate": usual.learning_rate, "epochs": usual.epochs, "batch": usual.batch_size, "decay": usual.weight_decay}
    )
    study.optimize(trial_merit, n_trials=options.search_trials)
    return tried[study.best_trial.number]
