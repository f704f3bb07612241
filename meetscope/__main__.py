"""`python -m meetscope`."""

from meetscope.commands.cli import main

main()
