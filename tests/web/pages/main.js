// Mounts the recipe that the query names.

import { StrictMode, createElement } from "react";
import { createRoot } from "react-dom/client";
import { mount } from "svelte";
import { createApp } from "vue";

const target = document.querySelector("main");
const react = ({ default: App }) =>
  createRoot(target).render(createElement(StrictMode, null, createElement(App)));

const recipes = {
  first: () => import("./First.tsx").then(react),
  assistant: () => import("./Assistant.tsx").then(react),
  vue: () => import("./Chat.vue").then((it) => createApp(it.default).mount(target)),
  svelte: () => import("./Chat.svelte").then((it) => mount(it.default, { target })),
};
recipes[location.search.slice(1)]();
