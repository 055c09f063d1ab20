load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

mpisan_library(
    name = "handle_table",
    hdrs = ["handle_table.h"],
    visibility = ["//runtime:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/transfer",
    ],
)

for_each_mpi(
    mpisan_library,
    name = "handles",
    srcs = ["handles.cpp"],
    hdrs = ["handles.h"],
    visibility = ["//runtime:users"],
    deps = [
        "//runtime/handles:handle_table",
    ],
)
