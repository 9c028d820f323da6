"""`sprl` on toy data, also as `python -m tests.toy_fit ...` for the tests that need processes of their own."""

from unittest.mock import patch

from sprl.cli.main import main
from tests.data.toy import toy_data


def run(arguments=None):
    with patch("sprl.data.module.load_decomp", lambda settings: toy_data()):
        main(arguments)


if __name__ == "__main__":
    run()
