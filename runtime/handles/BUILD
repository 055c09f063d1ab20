load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "handle_table",
    hdrs = ["handle_table.h"],
    visibility = ["//runtime:users"],
    deps = [
        "//sanitizer/base",
        "//sanitizer/transfer",
    ],
)
