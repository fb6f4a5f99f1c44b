"""Typed access to config/service.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

DEFAULT_FILE = Path(__file__).parents[2] / "config" / "service.toml"


@dataclass(frozen=True)
class Upstream:
    url: str
    timeout_seconds: float
    attempts: int


@dataclass(frozen=True)
class RiskSettings(Upstream):
    review_from: int
    deny_from: int


@dataclass(frozen=True)
class CallbackSettings:
    deadline_seconds: float
    signature_tolerance_seconds: int


@dataclass(frozen=True)
class Settings:
    gateway: Upstream
    risk: RiskSettings
    callback: CallbackSettings


def load_settings(file: Path = DEFAULT_FILE) -> Settings:
    raw = tomllib.loads(file.read_text(encoding="utf-8"))
    return Settings(
        Upstream(**raw["gateway"]), RiskSettings(**raw["risk"]), CallbackSettings(**raw["callback"])
    )
