load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

for_each_mpi(
    mpisan_library,
    name = "interceptors",
    srcs = glob(["*.cpp"]),
    hdrs = glob(["*.h"]),
    # Old programs call the deprecated and removed functions that the libraries still export.
    copts = [
        "-Wno-deprecated-declarations",
        "-DOMPI_OMIT_MPI1_COMPAT_DECLS=0",
    ],
    mpi_deps = [
        "//runtime/call:call",
        "//runtime/callbacks:callbacks",
        "//runtime/lifetime:lifetime",
        "//runtime/operations:operations",
        "//runtime/windows:windows",
    ],
    visibility = ["//runtime:users"],
    deps = [
        "//sanitizer/buffer",
        "//sanitizer/extent",
        "//sanitizer/report",
        "//sanitizer/stack",
        "//tools/libraries:fmt",
    ],
    alwayslink = True,
)
