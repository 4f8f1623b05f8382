"""Writes the driver's Vulkan tables, declarations.h and tables.c, from vk.xml and the list of extensions.

driver/api/tables.h declares the tables and explains how the driver uses them.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import Iterator, Optional

from registry import Api, Member, RegistryError, Struct, parse_version

NOTICE = "/* Generated from vk.xml by driver/api/generator/generate.py. Do not edit. */"

# Members with the same name share one field of a record. These are the members that Vulkan renamed when it
# copied them into the struct of a whole version.
FIELD_NAMES = {
    ("VkPhysicalDeviceSubgroupProperties", "supportedStages"): "subgroupSupportedStages",
    ("VkPhysicalDeviceSubgroupProperties", "supportedOperations"): "subgroupSupportedOperations",
    ("VkPhysicalDeviceSubgroupProperties", "quadOperationsInAllStages"): "subgroupQuadOperationsInAllStages",
}

# The C types of the numeric limits.
FIELD_TYPES = {
    "uint32_t": "U32",
    "int32_t": "I32",
    "uint64_t": "U64",
    "VkDeviceSize": "U64",
    "float": "FLOAT",
}
# A device report may spell the values of these by name.
NAMED_BITS = [
    "VkFormatFeatureFlagBits",
    "VkSampleCountFlagBits",
    "VkShaderStageFlagBits",
    "VkSubgroupFeatureFlagBits",
    "VkResolveModeFlagBits",
]


def field_name(struct: Struct, member: Member) -> str:
    return FIELD_NAMES.get((struct.name, member.name), member.name)


def function_name(command: str) -> str:
    return "driver_" + command.removeprefix("vk")


def extension_constant(name: Optional[str]) -> str:
    return "DRIVER_" + name.removeprefix("VK_") if name else "DRIVER_CORE"


class Record:
    """A C struct with one field for each feature, or for each property, and the Vulkan structs it answers."""

    def __init__(self, api: Api, name: str, base: str) -> None:
        self.name = name
        self.api = api
        self.base = api.struct(base)
        self.chained = api.structs_extending(base + "2")

    def declare(self) -> Iterator[str]:
        fields: dict[str, Member] = {}
        for struct in [self.base, *self.chained]:
            for member in struct.members:
                field = replace(member, name=field_name(struct, member))
                if "*" in field.type:
                    raise RegistryError(f"{struct.name}.{member.name} is a pointer, which cannot be copied")
                if fields.setdefault(field.name, field) != field:
                    raise RegistryError(f"{struct.name}.{member.name} has another type in another struct")
        yield f"typedef struct {self.name} {{"
        yield from (f"    {each.type} {each.name}{each.dimensions};" for each in fields.values())
        yield f"}} {self.name};"

    def limits(self, struct: Struct, prefix: str = "") -> Iterator[tuple[str, str, str, str]]:
        """Yields the name, the path in the record, the type and the kind of each feature or limit."""
        for member in struct.members:
            name, kind = field_name(struct, member), member.limit_type.partition(",")[0]
            if kind == "struct":
                yield from self.limits(self.api.struct(member.type), f"{name}.")
            elif member.type == "VkBool32" and kind in ("", "max", "bitmask"):
                yield name, prefix + name, "BITS", "MAX"
            elif member.type.endswith("Flags") and kind == "bitmask":
                yield name, prefix + name, "BITS", "MAX"
            elif member.type in FIELD_TYPES and kind in ("max", "min", "range"):
                yield name, prefix + name, FIELD_TYPES[member.type], kind.upper()

    def define_limits(self) -> Iterator[str]:
        limits = {each[0]: each for struct in [self.base, *self.chained] for each in self.limits(struct)}
        yield f"const driver_limit {self.name}_limits[] = {{"
        for name, path, field_type, kind in limits.values():
            yield (
                f'    {{"{name}", offsetof({self.name}, {path}), sizeof(({self.name} *)0)->{path}, '
                f"DRIVER_FIELD_{field_type}, DRIVER_LIMIT_{kind}}},"
            )
        yield "    {0}};"

    def define_map(self) -> Iterator[str]:
        def describe(struct: Struct) -> str:
            structure_type = struct.structure_type or "VK_STRUCTURE_TYPE_MAX_ENUM"
            return f'{{{structure_type}, "{struct.name}", members_of_{struct.name}, {len(struct.members)}}}'

        for struct in [self.base, *self.chained]:
            yield f"static const driver_member_map members_of_{struct.name}[] = {{"
            for member in struct.members:
                yield (
                    f"    {{offsetof({struct.name}, {member.name}), "
                    f"offsetof({self.name}, {field_name(struct, member)}), "
                    f"sizeof(({struct.name} *)0)->{member.name}}},"
                )
            yield "};"
        yield f"static const driver_struct_map {self.name}_chained[] = {{"
        yield from (f"    {describe(struct)}," for struct in self.chained)
        yield "};"
        yield f"const driver_record_map {self.name}_map = {{"
        yield f"    {describe(self.base)}, {self.name}_chained, {len(self.chained)}}};"


def declarations(api: Api, version: tuple[int, ...], records: list[Record]) -> Iterator[str]:
    yield NOTICE
    yield "#pragma once"
    yield '#include "driver/api/platforms.h"'
    yield f"#define DRIVER_API_VERSION VK_MAKE_API_VERSION(0, {', '.join(map(str, version))})"
    yield f"#define DRIVER_FORMAT_COUNT {len(api.enumerants('VkFormat'))}"
    yield "typedef enum driver_extension {"
    yield f"    {extension_constant(None)},"
    yield from (f"    {extension_constant(each.name)}," for each in api.extensions())
    yield "    DRIVER_EXTENSION_COUNT"
    yield "} driver_extension;"
    for command in dict.fromkeys(each.implementation for each in api.entry_points()):
        yield f"__typeof__({command}) {function_name(command)};"
    for record in records:
        yield from record.declare()


def tables(api: Api, records: list[Record]) -> Iterator[str]:
    yield NOTICE
    yield '#include "driver/api/tables.h"'
    yield "const driver_extension_info driver_extension_table[DRIVER_EXTENSION_COUNT] = {"
    for extension in api.extensions():
        yield (
            f"    [{extension_constant(extension.name)}] = "
            f'{{{{"{extension.name}", {extension.revision}}}, DRIVER_LEVEL_{extension.level}}},'
        )
    yield "};"
    yield "const driver_entry_point driver_entry_points[] = {"
    for entry in api.entry_points():
        yield (
            f'    {{"{entry.name}", (PFN_vkVoidFunction){function_name(entry.implementation)}, '
            f"DRIVER_LEVEL_{entry.level}, {extension_constant(entry.extension)}, "
            f"VK_API_VERSION_{entry.version.replace('.', '_')}}},"
        )
    yield "};"
    yield "const size_t driver_entry_point_count = COUNT_OF(driver_entry_points);"
    for record in records:
        yield from record.define_map()
        yield from record.define_limits()
    for table, enums in (("driver_format_names", ["VkFormat"]), ("driver_bit_names", NAMED_BITS)):
        yield f"const driver_enumerant {table}[] = {{"
        yield from (f'    {{"{name}", {name}}},' for enum in enums for name in api.enumerants(enum))
        yield "    {0}};"


def read_extension_names(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [name for line in lines if (name := line.partition("#")[0].strip())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--registry", type=Path, required=True, help="the path of vk.xml")
    parser.add_argument("--api-version", type=parse_version, required=True, help="MAJOR.MINOR.PATCH")
    parser.add_argument("--extensions", type=Path, required=True, help="a file with one extension a line")
    parser.add_argument("--output", type=Path, required=True, help="the folder to write to")
    options = parser.parse_args()
    try:
        api = Api(options.registry, options.api_version, read_extension_names(options.extensions))
        records = [
            Record(api, "driver_features", "VkPhysicalDeviceFeatures"),
            Record(api, "driver_properties", "VkPhysicalDeviceProperties"),
        ]
        files = {
            "declarations.h": list(declarations(api, options.api_version, records)),
            "tables.c": list(tables(api, records)),
        }
    except RegistryError as error:
        sys.exit(f"{options.extensions}: {error}")
    options.output.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        (options.output / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
