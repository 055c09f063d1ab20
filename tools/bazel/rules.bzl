"""The project's C++ rules: one set of flags, and one build for each MPI library."""

load("@mpi//:libraries.bzl", "MPI_LIBRARIES")

VERSION = "0.1.0"

COPTS = [
    "-Wall",
    "-Wextra",
    "-Werror",
    "-fvisibility=hidden",
    "-ftls-model=initial-exec",  # malloc cannot use thread-locals that are allocated on demand.
    "-fomit-frame-pointer",
    "-fno-stack-protector",
    "-fno-tree-slp-vectorize",  # A wide load of two fresh narrow stores stalls the processor.
    "-DOMPI_SKIP_MPICXX",
    "-DMPICH_SKIP_MPICXX",
] + select({
    # Generic tuning clears small structs with `rep stos`, which takes as long as a whole check.
    "//sanitizer/machine:x86_64": ["-mtune=skylake"],
    "//conditions:default": [],
})

# The command's own code is not worth the time that optimising it takes.
COMMAND_COPTS = [
    "-O0",
    "-U_FORTIFY_SOURCE",
    '-DMPISAN_VERSION=\\"%s\\"' % VERSION,
]

def mpisan_library(name, copts = [], **attrs):
    native.cc_library(name = name, copts = COPTS + copts, linkstatic = True, **attrs)

def mpisan_binary(name, copts = [], **attrs):
    native.cc_binary(name = name, copts = COPTS + copts, **attrs)

def mpisan_test(name, copts = [], deps = [], **attrs):
    """A Boost.Test program. Optimising the tests themselves costs more than it saves."""
    native.cc_test(
        name = name,
        copts = COPTS + ["-O0", "-U_FORTIFY_SOURCE", "-fno-omit-frame-pointer"] + copts,
        deps = deps + ["//tools/libraries:boost_test"],
        linkstatic = True,
        **attrs
    )

def for_each_mpi(rule, name, deps = [], mpi_deps = [], **attrs):
    """Declares NAME_openmpi and NAME_mpich; `mpi_deps` names others declared this way."""
    for mpi in MPI_LIBRARIES:
        rule(
            name = name + "_" + mpi,
            deps = deps + ["@mpi//:" + mpi] + [dep + "_" + mpi for dep in mpi_deps],
            **attrs
        )

def mpisan_fuzzer(name, deps):
    """A minute of libFuzzer on NAME.cpp, starting from NAME.seed. It needs --config=fuzz."""
    native.cc_test(
        name = name,
        srcs = [name + ".cpp", "fuzz.h"],
        args = ["-max_total_time=60", "-timeout=5", "-verbosity=0", "-print_final_stats=1"] +
               ["-seed_inputs=$(location %s.seed)" % name],
        copts = COPTS,
        data = [name + ".seed"],
        deps = deps,
        linkopts = ["-fsanitize=fuzzer"],
        linkstatic = True,
        tags = ["external", "manual"],
    )
