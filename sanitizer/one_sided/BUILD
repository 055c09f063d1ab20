load("//tools/bazel:rules.bzl", "mpisan_library")

mpisan_library(
    name = "contacts",
    hdrs = ["contacts.h"],
    visibility = ["//sanitizer:users"],
    deps = ["//sanitizer/base"],
)

mpisan_library(
    name = "one_sided",
    srcs = glob(["*.cpp"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["contacts.h"],
    ),
    visibility = ["//sanitizer:users"],
    deps = [
        ":contacts",
        "//sanitizer/base",
        "//sanitizer/buffer",
        "//sanitizer/declared",
        "//sanitizer/exchange",
        "//sanitizer/heap",
        "//sanitizer/loans",
        "//sanitizer/process",
        "//sanitizer/report",
        "//sanitizer/shadow",
        "//sanitizer/stack",
        "//sanitizer/transfer",
        "//sanitizer/typemap",
        "//tools/libraries:fmt",
    ],
)
