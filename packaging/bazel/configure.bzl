"""Asks the installed mpisan for its flags, for use in another workspace."""

def _flags(ctx, step):
    compiler = ctx.os.environ.get("CC", "gcc")
    result = ctx.execute(["mpisan", "flags", step, "--compiler", compiler, ctx.attr.wrapper])
    if result.return_code != 0:
        fail(result.stderr)

    # Bazel splits an option into words as a shell would.
    return [result.stdout.strip()]

def _mpisan_configure(ctx):
    ctx.file("BUILD", "")
    ctx.file("flags.bzl", "MPISAN_COPTS = {}\nMPISAN_LINKOPTS = {}\n".format(
        _flags(ctx, "--compile"),
        _flags(ctx, "--link"),
    ))

mpisan_configure = repository_rule(
    implementation = _mpisan_configure,
    attrs = {"wrapper": attr.string(default = "mpicc")},
    environ = ["CC", "PATH"],
    local = True,
)
