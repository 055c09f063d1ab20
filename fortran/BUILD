load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_library")

for_each_mpi(
    mpisan_library,
    name = "fortran",
    srcs = glob([
        "*.cpp",
        "*.h",
    ]),
    mpi_deps = [
        "//runtime/call:call",
        "//runtime/lifetime:lifetime",
    ],
    visibility = ["//:__pkg__"],
    deps = [
        "//sanitizer/buffer",
        "//sanitizer/debuginfo",
        "//sanitizer/declared",
        "//sanitizer/process",
        "//sanitizer/report",
        "//sanitizer/shadow",
        "//sanitizer/stack",
        "//tools/libraries:fmt",
    ],
    alwayslink = True,
)

exports_files(["mpisan.f90"])
