"""Headless Chromium, and what no page may do in it."""

import shutil

# The address bar's hidden pop-up takes a second of CPU for each new page, and then a fifth of a core.
POPUP = "WebUIOmniboxPopup,WebUIOmniboxAimPopup"
# Chromium heeds only one such list, so Playwright's own is repeated. It keeps the browser off the network.
PLAYWRIGHTS = (
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "ThirdPartyStoragePartitioning"
)


def launched(playwright):
    options = ["--disable-gpu", f"--disable-features={POPUP},{PLAYWRIGHTS}"]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)


def faults_of(page):
    """A list that grows with each error of a script, each dialog, and each request to the outside."""
    faults, inside = [], ("file:", "data:", "blob:", "http://127.0.0.1:")
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(inside) or faults.append(request.url))
    return faults
