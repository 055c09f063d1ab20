load("@mpi//:libraries.bzl", "MPI_LIBRARIES")
load("//tools/bazel:installed_tree.bzl", "installed_tree")

# The command is a source and not a tool in these rules, so that it is built only once.
[genrule(
    name = page,
    srcs = ["//cli:mpisan"],
    outs = [file],
    cmd = "$< reference %s >$@" % page,
) for page, file in [
    ("man", "mpisan.1"),
    ("bash", "completions/mpisan"),
]]

PKG_CONFIG = dict([("mpisan.pc", MPI_LIBRARIES[0])] + [("mpisan-%s.pc" % mpi, mpi) for mpi in MPI_LIBRARIES])

[genrule(
    name = file + "_file",
    srcs = ["//cli:mpisan"],
    outs = [file],
    cmd = "$(location pkg_config) $< %s >$@" % mpi,
    tools = ["pkg_config"],
) for file, mpi in PKG_CONFIG.items()]

filegroup(
    name = "pkg_config_files",
    srcs = PKG_CONFIG.keys(),
)

filegroup(
    name = "runtime_files",
    srcs = ["//:libmpisan-%s.so" % mpi for mpi in MPI_LIBRARIES] + [
        "mpi.supp",
        "//cli/report:page",
        "//sanitizer/shadow:asan_hooks.o",
    ],
)

installed_tree(
    name = "tree",
    files = {
        ":completions/mpisan": "share/bash-completion/completions/",
        ":mpisan.1": "share/man/man1/",
        ":pkg_config_files": "lib/pkgconfig/",
        ":runtime_files": "lib/mpisan/",
        "//cli:mpisan": "bin/",
        "//docs:kinds": "lib/mpisan/kinds/",
        "//docs:manual": "share/doc/mpisan/",
        "//fortran:mpisan.f90": "include/",
        "//runtime/api:mpisan.h": "include/",
        "bazel/configure.bzl": "share/mpisan/bazel/",
        "cmake/MPISanConfig.cmake": "lib/cmake/MPISan/",
    },
    visibility = ["//visibility:public"],
)
