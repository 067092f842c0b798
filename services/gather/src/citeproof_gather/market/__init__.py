"""What SWOTs, industry reports and X-Rays gather: exports, storefronts, search ranks and earlier reports."""
