// A worker's timer keeps its pace in a hidden tab, where the page's own slow to one a minute.

setInterval(() => postMessage(null), 100);
