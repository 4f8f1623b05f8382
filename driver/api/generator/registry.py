"""Reads vk.xml, the Vulkan registry, and selects what one Vulkan version and a list of extensions contain.

The registry defines each command and struct once. Every version and extension then has <require> blocks
that name the ones it brings. When an extension is promoted, its names become aliases of the new names.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterable, Iterator, Optional
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# A command's level follows from the type of its first parameter. Any other type makes the command global.
LEVELS = {
    "VkInstance": "INSTANCE",
    "VkPhysicalDevice": "PHYSICAL_DEVICE",
    "VkDevice": "DEVICE",
    "VkQueue": "DEVICE",
    "VkCommandBuffer": "DEVICE",
}


class RegistryError(Exception):
    """The registry lacks something that the driver offers, or contradicts itself."""


@dataclass(frozen=True)
class Extension:
    name: str
    revision: int
    level: str  # INSTANCE or DEVICE


@dataclass(frozen=True)
class EntryPoint:
    name: str
    implementation: str  # the name that this command and all of its aliases are implemented under
    level: str
    extension: Optional[str]  # None for a command of the core version
    version: str  # the core version that has the command, such as "1.1"; "1.0" for an extension's


@dataclass(frozen=True)
class Member:
    type: str
    name: str
    dimensions: str  # such as "[VK_UUID_SIZE]", or empty
    limit_type: str = field(compare=False)  # how two devices' values compare, such as "max" or "bitmask"


@dataclass(frozen=True)
class Struct:
    name: str
    structure_type: Optional[str]  # the value of sType, if the struct has one
    members: list[Member]  # without sType and pNext


@dataclass(frozen=True)
class Requirement:
    """One <require> block of the core version or of an offered extension."""

    block: Element
    extension: Optional[str]
    version: str
    needs_another_extension: bool


def for_vulkan(elements: Iterable[Element]) -> list[Element]:
    """Drops the elements that are only for another API, such as Vulkan SC."""
    return [each for each in elements if "vulkan" in each.get("api", "vulkan").split(",")]


def holds(expression: str, available: set[str]) -> bool:
    """Evaluates a `depends` attribute, in which + is "and", a comma is "or", and both bind left to right."""
    tokens = iter(re.findall(r"[\w:]+|[+,()]", expression))

    def evaluate_group() -> bool:
        result, operator = True, "+"
        for token in tokens:
            if token == ")":
                break
            if token in ("+", ","):
                operator = token
                continue
            value = evaluate_group() if token == "(" else token in available
            result = (result and value) if operator == "+" else (result or value)
        return result

    return evaluate_group()


def parse_version(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split("."))


def read_member(element: Element) -> Member:
    text = (element.text or "") + "".join(
        ("" if child.tag == "comment" else child.text or "") + (child.tail or "") for child in element
    )
    name = element.findtext("name", "")
    before, _, after = text.partition(f" {name}")
    return Member(" ".join(before.split()), name, after.strip(), element.get("limittype", ""))


class Api:
    """The part of the registry that the driver offers."""

    def __init__(self, registry: Path, version: tuple[int, ...], extension_names: list[str]) -> None:
        root = ElementTree.parse(registry).getroot()
        self._structs = {
            each.attrib["name"]: each for each in for_vulkan(root.findall("types/type[@category='struct']"))
        }
        self._enums = {each.attrib["name"]: each for each in root.findall("enums")}
        self._commands = {
            each.findtext("proto/name") or each.attrib["name"]: each
            for each in for_vulkan(root.findall("commands/command"))
        }
        self._versions = [
            each
            for each in for_vulkan(root.findall("feature"))
            if parse_version(each.attrib["number"]) <= version[:2]
        ]
        known = {
            each.attrib["name"]: each
            for each in root.findall("extensions/extension")
            if "vulkan" in each.attrib["supported"].split(",")
        }
        for name in extension_names:
            if name not in known:
                raise RegistryError(f"{registry} has no extension {name}")
            if extension_names.count(name) > 1:
                raise RegistryError(f"{name} is listed twice")
        self._extensions = {name: known[name] for name in extension_names}

    def _requirements(self) -> Iterator[Requirement]:
        """Yields the blocks that apply, those of the core version first."""
        core = {each.attrib["name"] for each in self._versions}
        offered = core | set(self._extensions)
        owners: list[tuple[Optional[str], Element]] = [(None, each) for each in self._versions]
        for extension, owner in [*owners, *self._extensions.items()]:
            for block in for_vulkan(owner.findall("require")):
                condition = block.get("depends", "")
                if holds(condition, offered):
                    version = "1.0" if extension else owner.attrib["number"]
                    yield Requirement(block, extension, version, not holds(condition, core))

    @staticmethod
    def _resolve(definitions: dict[str, Element], name: str) -> str:
        """Follows aliases to the name that has the definition."""
        while alias := definitions[name].get("alias"):
            name = alias
        return name

    def extensions(self) -> list[Extension]:
        def revision(extension: Element) -> int:
            return next(
                int(each.attrib["value"])
                for each in extension.findall("require/enum[@value]")
                if each.attrib["name"].endswith("_SPEC_VERSION")
            )

        return [
            Extension(name, revision(each), each.attrib["type"].upper())
            for name, each in self._extensions.items()
        ]

    def entry_points(self) -> list[EntryPoint]:
        """Lists each command once for every extension that brings it.

        A command is implemented under the first of its names that the driver offers. That is the core name
        if the driver's version has the command, and otherwise the extension's, however new the registry is.

        The registry lists a command that needs two extensions under both. If one of the two brings the
        command without conditions, only that one counts: vkAcquireNextImage2KHR belongs to VK_KHR_swapchain,
        although VK_KHR_device_group also lists it for when swapchains are enabled.
        """
        providers: dict[str, list[Requirement]] = {}
        for requirement in self._requirements():
            for command in requirement.block.findall("command"):
                providers.setdefault(command.attrib["name"], []).append(requirement)

        implementations: dict[str, str] = {}
        result = []
        for name, requirements in providers.items():
            defined_as = self._resolve(self._commands, name)
            implementation = implementations.setdefault(defined_as, name)
            level = LEVELS.get(self._commands[defined_as].findtext("param/type", ""), "GLOBAL")
            unconditional = [each for each in requirements if not each.needs_another_extension]
            versions = {each.extension: each.version for each in reversed(unconditional or requirements)}
            for extension, version in reversed(versions.items()):
                result.append(EntryPoint(name, implementation, level, extension, version))
        return result

    def enumerants(self, enum: str) -> list[str]:
        """Lists the names of an enum's or a bitmask's values, without aliases."""
        names = [each.attrib["name"] for each in self._enums[enum].findall("enum") if not each.get("alias")]
        for requirement in self._requirements():
            added = for_vulkan(requirement.block.findall(f"enum[@extends='{enum}']"))
            names += [each.attrib["name"] for each in added if not each.get("alias")]
        return list(dict.fromkeys(names))

    def struct(self, name: str) -> Struct:
        elements = for_vulkan(self._structs[self._resolve(self._structs, name)].findall("member"))
        members = [read_member(each) for each in elements]
        # An array in the application's memory, and its count, cannot be copied from a record.
        arrays = [each for each in elements if "*" in (each.findall("type")[0].tail or "")]
        left_out = {"sType", *(each.findtext("name") for each in arrays)}
        left_out.update(each.get("len") for each in arrays)
        kept = [each for each in members if each.name not in left_out]
        return Struct(name, elements[0].get("values"), kept)

    def structs_extending(self, base: str) -> list[Struct]:
        """Lists the structs that may be in the pNext chain of `base`, each under one name that is offered."""
        names: dict[str, str] = {}
        for requirement in self._requirements():
            for name in (each.attrib["name"] for each in requirement.block.findall("type")):
                if name not in self._structs:
                    continue
                defined_as = self._resolve(self._structs, name)
                extends_base = base in self._structs[defined_as].get("structextends", "").split(",")
                if extends_base and (name == defined_as or defined_as not in names):
                    names[defined_as] = name
        return [self.struct(name) for name in names.values()]
