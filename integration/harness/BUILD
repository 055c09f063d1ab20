load("@mpi//:libraries.bzl", "MPI_LIBRARIES")
load("//tools/bazel:rules.bzl", "mpisan_library")

package(
    default_testonly = True,
    default_visibility = ["//integration:__subpackages__"],
)

mpisan_library(
    name = "job",
    srcs = ["job.cpp"],
    hdrs = ["job.h"],
    data = ["//packaging:tree"],
    local_defines = ['MPISAN_MPI_LIBRARIES=\\"%s\\"' % ",".join(MPI_LIBRARIES)],
    deps = [
        "//cli:process",
        "//sanitizer/base",
        "//tools/libraries:fmt",
    ],
)

mpisan_library(
    name = "case",
    srcs = ["case.cpp"],
    hdrs = ["case.h"],
    deps = [
        ":job",
        "//sanitizer/base",
        "//tools/libraries:fmt",
    ],
)
