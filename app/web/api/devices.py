"""Paired devices and tokens."""

from fastapi import APIRouter

from app.remote import devices
from app.remote.device_registry import Device
from app.web.depends import TheRegistry

router = APIRouter()


@router.get("/devices")
def list_devices(registry: TheRegistry) -> list[Device]:
    return registry.read().devices


@router.delete("/devices/{id}")
def revoke_device(id: str, registry: TheRegistry) -> Device:
    return devices.revoke(registry, id)
