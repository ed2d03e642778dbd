// Any page installs what lets this device throw with no signal. The capture page's copy comes first.

async function install() {
  await navigator.serviceWorker.register("/static/capture/offline.js", { type: "module" });
  await navigator.serviceWorker.register("/static/capture/entrance.js", { scope: "/" });
}

// Offline this fails, and the workers that are there go on as they are. Plain HTTP has none.
if (navigator.serviceWorker) install().catch(() => {});
