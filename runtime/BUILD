package_group(
    name = "users",
    packages = [
        "//",
        "//fortran/...",
        "//runtime/...",
        "//tests/...",
    ],
)

exports_files(["exports.lds"])
