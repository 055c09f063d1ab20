load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

for_each_mpi(
    mpisan_library,
    name = "api",
    srcs = [
        "api.cpp",
        "mpisan.h",
    ],
    mpi_deps = ["//runtime/operations:operations"],
    visibility = ["//:__pkg__"],
    deps = [
        "//sanitizer/buffer",
        "//sanitizer/checks",
        "//sanitizer/declared",
        "//sanitizer/loans",
        "//sanitizer/report",
        "//sanitizer/stack",
        "//tools/libraries:fmt",
    ],
    alwayslink = True,
)

exports_files(["mpisan.h"])
