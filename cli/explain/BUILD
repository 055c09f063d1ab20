load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "explain",
    srcs = ["explain.cpp"],
    hdrs = ["explain.h"],
    visibility = ["//cli:__subpackages__"],
    deps = [
        "//cli/installation",
        "//sanitizer/base",
        "//sanitizer/kinds",
        "//tools/libraries:fmt",
    ],
)
