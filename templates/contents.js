// The contents close once the reader has chosen from them.
document.querySelector("nav").addEventListener("click", (event) => event.currentTarget.togglePopover?.(false));
