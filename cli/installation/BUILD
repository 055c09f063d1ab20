load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "installation",
    srcs = ["installation.cpp"],
    hdrs = ["installation.h"],
    visibility = ["//cli:__subpackages__"],
    deps = ["//tools/libraries:fmt"],
)
