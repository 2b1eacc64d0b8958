"""The engines that use a language model. They share their prompts."""
