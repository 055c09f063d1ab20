load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "kinds",
    srcs = ["kinds.cpp"],
    hdrs = ["kinds.h"],
    visibility = ["//sanitizer:users"],
    deps = [
        "//sanitizer/base",
        "//tools/libraries:fmt",
    ],
)
