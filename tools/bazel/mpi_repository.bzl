"""Finds the installed MPI libraries through their compiler wrappers."""

_WRAPPERS = ["mpicc.openmpi", "mpicc.mpich", "mpicc"]

_LIBRARY = """
cc_library(
    name = "{name}",
    hdrs = glob(["{name}/**/*.h"]),
    includes = {includes},
    linkopts = {linkopts},
    visibility = ["@//runtime:users"],
)
"""

def _flavor(ctx, wrapper):
    ctx.file("probe.c", "#include <mpi.h>\n")
    macros = ctx.execute([wrapper, "-E", "-dM", "probe.c"]).stdout
    if "#define OPEN_MPI " in macros:
        return "openmpi"
    return "mpich" if "#define MPICH_VERSION " in macros else None

def _library(ctx, name, wrapper):
    flags = ctx.execute([wrapper, "-show"]).stdout.strip().split(" ")
    includes = []
    for flag in flags:
        if flag.startswith("-I") and ctx.path(flag[2:]).exists:
            includes.append("{}/include{}".format(name, len(includes)))
            ctx.symlink(flag[2:], includes[-1])
    linkopts = [flag for flag in flags if flag.startswith(("-L", "-l", "-Wl,"))]
    return _LIBRARY.format(name = name, includes = includes, linkopts = linkopts)

def _mpi_repository(ctx):
    named = ctx.os.environ.get("MPICC")
    wrappers = {}
    for candidate in [named] if named else _WRAPPERS:
        wrapper = candidate if "/" in candidate else ctx.which(candidate)
        name = _flavor(ctx, wrapper) if wrapper else None
        if name and name not in wrappers:
            wrappers[name] = str(wrapper)
    if not wrappers:
        fail("found no Open MPI or MPICH: put its mpicc on PATH, or name it in MPICC")
    ctx.file("BUILD", "".join([_library(ctx, name, wrappers[name]) for name in wrappers]))
    ctx.file("libraries.bzl", "MPI_LIBRARIES = {}\n".format(wrappers.keys()))

mpi_repository = repository_rule(
    implementation = _mpi_repository,
    environ = ["MPICC"],
    local = True,
)
