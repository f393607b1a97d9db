// Polls rather than holding a stream open: browsers allow a host only six connections, across all tabs.
const shown = document.getElementById("preview-reload")?.dataset.version;

async function look() {
  try {
    const reply = await fetch("/.preview/version");
    if (reply.ok && (await reply.text()) !== shown) {
      location.reload();
      return;
    }
    setTimeout(look, 500);
  } catch {
    setTimeout(look, 3000); // the server has stopped, and may start again
  }
}

look();
