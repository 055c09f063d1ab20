load("@mpi//:libraries.bzl", "MPI_LIBRARIES")
load("//tools/bazel:rules.bzl", "mpisan_binary")

# The runtime, once for each MPI library.
[
    mpisan_binary(
        name = "libmpisan-{}.so".format(mpi),
        linkopts = [
            "-Wl,--version-script=$(location //runtime:exports.lds)",
            "-Wl,-soname,libmpisan-{}.so".format(mpi),
            "-Wl,-z,defs",
            "-Wl,-z,nodelete",
        ],
        linkshared = True,
        visibility = ["//visibility:public"],
        deps = [
            "//fortran:fortran_" + mpi,
            "//runtime:exports.lds",
            "//runtime/api:api_" + mpi,
            "//runtime/interceptors:interceptors_" + mpi,
            "//tools/libraries:portable",
        ],
    )
    for mpi in MPI_LIBRARIES
]
