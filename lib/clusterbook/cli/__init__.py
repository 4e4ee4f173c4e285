"""The command line. Commands parse, call and print; each imports what it needs only when it runs."""

from typing import Any

import typer
from typer.core import TyperGroup

from clusterbook.cli import browse, calc, explain, fit, infer, launch, new, plan, reports, size
from clusterbook.cli.common import exit_code, warn
from clusterbook.errors import InputError, RunError
from clusterbook.files import guarding_inputs


class Commands(TyperGroup):
    """Turns what went wrong into one message and an exit code."""

    def invoke(self, context: Any) -> Any:
        try:
            with guarding_inputs():
                return super().invoke(context)
        except (InputError, RunError) as error:
            warn(f"error: {error}")
            raise typer.Exit(exit_code([error])) from None
        except KeyboardInterrupt as interruption:
            warn(
                f"Interrupted{f' in {interruption}' if str(interruption) else ''}. Finished cases are kept for a rerun."
            )
            raise typer.Exit(130) from None


app = typer.Typer(
    cls=Commands,
    help="Check claims about gigawatt-scale AI training clusters, and ask the same questions of your own.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    reports.build,
    reports.report,
    calc.calc,
    explain.explain,
    fit.fit,
    plan.plan,
    size.size,
    launch.launch,
    infer.infer,
    browse.show,
    new.new,
):
    app.command()(command)
app.command("list")(browse.list_)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(browse.lab)
