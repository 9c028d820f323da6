"""`sprl` on toy data, also as `python -m tests.toy_fit ...` for the tests that need processes of their own."""

import os
import signal
from unittest.mock import patch

from sprl.cli.main import main
from sprl.models.module import ProtoRoleModule
from tests.data.toy import toy_data


def run(arguments=None):
    with patch("sprl.data.module.load_decomp", lambda settings: toy_data()):
        main(arguments)


def signal_the_last_process(module, outputs, batch, batch_idx):
    if module.global_step == int(os.environ["STOP_AT"]) and module.global_rank == module.trainer.world_size - 1:
        signal.raise_signal(signal.SIGTERM)


if __name__ == "__main__":
    if "STOP_AT" in os.environ:
        ProtoRoleModule.on_train_batch_end = signal_the_last_process
    run()
