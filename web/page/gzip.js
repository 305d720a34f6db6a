// A worker that compresses. A large canvas takes half a second, for which the page would draw no frame.

addEventListener("message", async ({ data: bytes, ports: [port] }) => {
  const stream = new Response(bytes).body.pipeThrough(new CompressionStream("gzip"));
  port.postMessage(await new Response(stream).arrayBuffer().catch((error) => error));
});
