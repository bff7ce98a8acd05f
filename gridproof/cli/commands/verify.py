"""`gridproof verify`."""

from argparse import Namespace

from gridproof.certificates import verifying
from gridproof.cli import exits, flags
from gridproof.cli.flags import picked
from gridproof.cli.terminal import PROGRESS, printable, show, show_json


def declare(flag: flags.Flag) -> None:
    flag("certificate", metavar="CERTIFICATE", help="a certificate, or the .part file that a killed run left")
    flag("--extract", metavar="DIR", help="write each claim here, and each refutation with its formula")
    flags.limits(flag, "for the whole file (default: none)")


def run(arguments: Namespace) -> int:
    refusals = 0

    def report(verdict: verifying.Verdict) -> None:
        nonlocal refusals
        refusals += not verdict.valid
        show_json(verdict.to_json()) if arguments.json else show("\n".join(map(printable, verdict.lines())))

    limits = picked(arguments, "timeout", "memory", "jobs")
    verifying.verify_each(arguments.certificate, arguments.extract, report, PROGRESS, **limits)
    return exits.NO if refusals else exits.ANSWERED
