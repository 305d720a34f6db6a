// The service worker. The network comes first, so a visit always gets the newest release.

addEventListener("fetch", (event) => {
  const stored = async () => (await caches.match(event.request, { ignoreSearch: true })) ?? Response.error();
  event.respondWith(fetch(event.request).catch(stored));
});
