"""Starts the `hashlife` command. Importing is most of a short run, so this comes before it."""

import gc

from hashlife.base.interrupts import exit_on_ctrl_c


def main() -> None:
    exit_on_ctrl_c()
    # Imports leave no garbage, and looking for it takes a tenth of a short run. The collector is
    # turned on again once the subcommand has been imported.
    gc.disable()
    from hashlife import cli

    cli.main()


if __name__ == "__main__":
    main()
