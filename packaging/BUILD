load("@mpi//:libraries.bzl", "MPI_LIBRARIES")
load("//tools/bazel:installed_tree.bzl", "installed_tree")

installed_tree(
    name = "tree",
    files = dict(
        {
            "//cli:mpisan": "bin/",
            "//sanitizer/shadow:asan_hooks.o": "lib/mpisan/",
            "mpi.supp": "lib/mpisan/",
        }.items() + [("//:libmpisan-%s.so" % mpi, "lib/mpisan/") for mpi in MPI_LIBRARIES],
    ),
    visibility = ["//visibility:public"],
)
