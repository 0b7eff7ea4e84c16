// A service worker, since phones show notifications only through one. It caches nothing.

addEventListener("notificationclick", (event) => {
  const { notification } = event;
  notification.close();
  async function bringUpTable() {
    const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
    const showing = windows.find(({ url }) => url === notification.data) ?? windows[0];
    await (showing ? showing.focus() : clients.openWindow(notification.data));
  }
  event.waitUntil(bringUpTable());
});
